package doctor

import (
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// machine is this machine's platform, such as linux_amd64.
func machine() string { return runtime.GOOS + "_" + machineArch() }

// enginePlatform compares what the engine was built for with the machine.
func enginePlatform(platform string) Check {
	if platform == machine() {
		return Architecture.ok("The engine is built for " + prose.Code(platform) + ", as is this machine.")
	}
	return Architecture.Result(Warn, "The engine is built for "+prose.Code(platform)+
		", but this machine is "+prose.Code(machine())+". Emulated providers can hang at start.",
		"Install the engine's build for "+prose.Code(machine())+", delete `.terraform` and run `init` again.")
}

// providerPlatforms finds installed providers whose program is not for the platform that it is filed under.
func (l localInstall) providerPlatforms() (checks []Check) {
	dir := filepath.Join(l.DataDir, "providers")
	pins, _ := readPins(l.LockFile) // the lock file has a check of its own
	// A platform has no special characters, so the pattern is valid.
	programs, _ := fs.Glob(os.DirFS(dir), "*/*/*/*/"+l.Platform+"/terraform-provider-*")
	for _, program := range programs {
		versionDir := path.Dir(path.Dir(program))
		address := path.Dir(versionDir)
		if pinned, ok := pins[address]; ok && pinned.Version != path.Base(versionDir) {
			continue // a leftover that is never started
		}
		if built := builtFor(filepath.Join(dir, program)); built != "" && built != l.Platform && built != machine() {
			checks = append(checks, Architecture.Result(Fail, "The installed provider "+prose.Code(address)+" is built for "+prose.Code(built)+
				", but this machine is "+prose.Code(machine())+".",
				"Remove it from `.terraform` and from any plugin cache or mirror, then run "+l.command("init")+"."))
		}
	}
	return checks
}

var (
	elfArchs = map[elf.Machine]string{
		elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64", elf.EM_386: "386", elf.EM_ARM: "arm",
	}
	machoArchs = map[macho.Cpu]string{macho.CpuAmd64: "amd64", macho.CpuArm64: "arm64"}
	peArchs    = map[uint16]string{
		pe.IMAGE_FILE_MACHINE_AMD64: "amd64", pe.IMAGE_FILE_MACHINE_ARM64: "arm64", pe.IMAGE_FILE_MACHINE_I386: "386",
	}
)

// builtFor is empty for a script, a universal binary and a rare processor.
func builtFor(program string) string {
	var system, arch string
	if file, err := elf.Open(program); err == nil {
		defer file.Close()
		system, arch = runtime.GOOS, elfArchs[file.Machine]
		if system == "darwin" || system == "windows" {
			system = "linux"
		}
	} else if file, err := macho.Open(program); err == nil {
		defer file.Close()
		system, arch = "darwin", machoArchs[file.Cpu]
	} else if file, err := pe.Open(program); err == nil {
		defer file.Close()
		system, arch = "windows", peArchs[file.Machine]
	}
	if arch == "" {
		return ""
	}
	return system + "_" + arch
}
