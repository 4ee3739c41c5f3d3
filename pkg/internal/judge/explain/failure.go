package explain

import (
	"regexp"
	"strings"
)

// Advice is the likely cause of an engine's error, and the next step.
type Advice struct {
	Cause, Fix string
	// Transient failures are worth one more try, alone and from scratch.
	Transient bool
}

// Circumstances are what advice may depend on.
type Circumstances struct {
	// Tool is the engine's command name, and Platform such as linux_amd64.
	Tool, Platform string
	InContainer    bool
	// Foreign is set for an error in a downloaded module.
	Foreign bool
}

type knownFailure struct {
	pattern *regexp.Regexp
	Advice
	// noCredentials is set where running in a container may be to blame.
	noCredentials bool
	// foreignFix takes the place of a Fix that edits the block, where that is in a downloaded module.
	foreignFix string
}

func (known knownFailure) ifForeign(fix string) knownFailure {
	known.foreignFix = fix
	return known
}

func failure(pattern, cause, fix string) knownFailure {
	return knownFailure{pattern: regexp.MustCompile(`(?i)` + pattern), Advice: Advice{Cause: cause, Fix: fix}}
}

func transient(pattern, cause, fix string) knownFailure {
	known := failure(pattern, cause, fix)
	known.Transient = true
	return known
}

func noCredentials(pattern, cause, fix string) knownFailure {
	known := failure(pattern, cause, fix)
	known.noCredentials = true
	return known
}

// The first match wins, so a specific message comes before the general one that wraps it.
var knownFailures = []knownFailure{
	failure(`Instance cannot be destroyed|cannot be destroyed.*prevent_destroy`,
		"The change would destroy or replace a resource that has `prevent_destroy`.",
		"Undo what forces that, or add a `moved` block if it was renamed. "+
			"If it really is to go, remove `prevent_destroy` in a pull request of its own.").
		ifForeign("Undo what forces that, or add a `moved` block if it was renamed. " +
			"The module sets `prevent_destroy`, so if it really is to go, take it out of the state with `TOOL state rm` and delete it yourself."),
	failure(`^Cycle: |^Self-referential|^Circular reference`, "These refer to each other in a loop.",
		"Remove one of the references, for example by moving a rule or an attachment into a resource of its own."),
	failure(`No value for required variable|Unassigned variable`, "A variable has no default, and nothing gives it a value.",
		"Pass the file that sets it as `var-file`, or set `TF_VAR_` and its name in the step's `env`."),
	failure(`Unsupported (Terraform|OpenTofu) Core version|Incompatible module`,
		"The engine's version does not fit a `required_version`.",
		"Set `tool` to `terraform` or `tofu` instead of a path, so that a fitting one is downloaded, or set `tool-version`."),
	failure(`locked provider \S+ \S+ does not match|Inconsistent dependency lock file`,
		"The lock file pins a provider version that the constraints no longer allow.",
		"Run `TOOL init -upgrade` and commit `.terraform.lock.hcl`."),
	failure(`no available releases match`, "No release of the provider fits all version constraints, "+
		"those of modules included.",
		"`TOOL providers` lists the constraints. Make them agree."),
	failure(`match any of the checksums|doesn't match any of the|checksum list has no|has incorrect checksum`,
		"The lock file has no checksum for this provider package. Usually it was written on another platform.",
		"Run `TOOL providers lock -platform=PLATFORM`, with a `-platform` for each other one that you use, "+
			"and commit `.terraform.lock.hcl`."),
	failure(`Incompatible provider version|does not have a package available for your current platform|is not available for \w+_\w+`,
		"That version of the provider was not built for PLATFORM.", "Use a version that was, or a runner of another platform."),
	transient(`timeout while waiting for plugin to start`,
		"A provider did not start within a minute, in two tries. "+
			"That is usually too little memory, too many runs at once, or an emulated CPU. It is not the state or its bucket.",
		"Use a larger runner or run less beside it, with an engine built for its CPU."),
	transient(`Failed to load plugin schemas|Unrecognized remote plugin message|failed to instantiate provider`,
		"A provider would not start, in two tries. "+
			"Its binary may be damaged or not executable, or `TMPDIR` may be too long for its socket.",
		"Clear any provider cache or mirror, and set `TMPDIR` to a short path that allows programs to run."),
	failure(`Backend configuration (block has )?changed|Backend initialization required`,
		"The backend block differs from the one that `.terraform` was initialised with. A review never moves a state.",
		"If the state is to move, run `TOOL init -migrate-state` yourself. "+
			"If not, run `TOOL init -reconfigure` or delete `.terraform`."),
	failure(`state data in S3 does not have the expected content`,
		"The state in S3 does not match the digest in the lock table. "+
			"It was written or restored without the table, or it is lost. This is not a lock.",
		"Check that the object is the right state. Only then delete the table's item that ends in `-md5`."),
	failure(`NoSuchBucket|bucket \S* ?does(n't| not) exist|ContainerNotFound`,
		"The backend's bucket does not exist for these credentials.",
		"Check its name, the region and the account. A new bucket has to be created outside this root."),
	failure(`dynamo.*ResourceNotFoundException|ResourceNotFoundException.*dynamo`,
		"The backend's lock table does not exist for these credentials.",
		"Check `dynamodb_table`, the region and the account. The table needs the string partition key `LockID`."),
	failure(`ExpiredToken|token.{0,40} (is|has) expired|session has expired|AADSTS700(24|082)|invalid_grant`,
		"The credentials have expired.",
		"Log in just before this step, or ask for a longer session."),
	failure(`InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch|UnrecognizedClientException`,
		"The credentials are not valid.",
		"Check that the keys are current and belong together."),
	noCredentials(`No valid credential sources|NoCredentialProviders|failed to get shared config profile|could not find default credentials|az login|Required token could not be found`,
		"There are no credentials for the backend or a provider.",
		"Log in before this step. Pull requests from forks and from Dependabot do not get the repository's secrets."),
	failure(`writing "gs://[^"]+\.tflock" failed.*Error 403.*storage\.objects\.create`,
		"This state does not exist yet. The gcs backend writes an empty one on first contact, which these credentials may not.",
		"If the root is new, run `TOOL init` in it once with credentials that can write, and review again. "+
			"If not, check `prefix` and the workspace. Do not give the review write access."),
	failure(`(retrieving|listing) (the )?keys? for Storage Account.*(AuthorizationFailed|403)`,
		"The backend asked for the storage account's keys, which a role that can only read may not list.",
		"Set `ARM_USE_AZUREAD` to `true`, and grant Storage Blob Data Reader on the state's container."),
	failure(`Error ensuring Resource Providers are registered|permissions to register Resource Providers`,
		"The azurerm provider tried to register resource providers, which a role that can only read may not.",
		"Set `ARM_RESOURCE_PROVIDER_REGISTRATIONS` to `none`, or before azurerm 4 `ARM_SKIP_PROVIDER_REGISTRATION` to `true`."),
	failure(`AccessDenied|Access Denied|UnauthorizedOperation|not authorized to perform|AuthorizationFailed|StatusCode: 403|Error 403`,
		"The credentials lack a permission.", "Grant the action that the message names. "+
			"A review needs to read the state, its lock and every resource."),
	failure(`Saving a generated plan is currently not supported|Saved plans not allowed`,
		"This backend plans remotely and will not save the plan.",
		"Download the run's JSON plan, and review it with `--plan`."),
}

// Failure recognises an engine's error. The advice is empty for one that we do not know.
func Failure(summary, detail string, c Circumstances) Advice {
	// The engine wraps its messages at any space.
	text := strings.Join(strings.Fields(summary+" "+detail), " ")
	for _, known := range knownFailures {
		if !known.pattern.MatchString(text) {
			continue
		}
		advice := known.Advice
		fill := strings.NewReplacer("TOOL", c.Tool, "PLATFORM", c.Platform).Replace
		if known.noCredentials && c.InContainer {
			advice.Cause += " The container cannot see the runner's credential files, such as `~/.aws`."
			advice.Fix = "Pass credentials as environment variables, or use the native action, `plangate/native`."
		}
		if known.foreignFix != "" && c.Foreign {
			advice.Fix = known.foreignFix
		}
		advice.Cause, advice.Fix = fill(advice.Cause), fill(advice.Fix)
		return advice
	}
	return Advice{}
}
