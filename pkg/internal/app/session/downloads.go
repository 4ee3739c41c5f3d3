package session

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/run/install"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Downloads reads the modules that the session's `init` fetched, so it comes before OpenLab and Close.
func (s *Session) Downloads() *source.Downloads {
	return source.ReadDownloads(s.DataDir, s.WorkDir(), install.Dialect(s.Tool))
}

// UserDownloads reads the modules that the user's own `init` fetched. A stranger could have committed those.
func (s *Session) UserDownloads() *source.Downloads {
	if s.Module == nil || s.checkout.Untrusted {
		return nil
	}
	return source.ReadDownloads(s.UserDataDir(), s.Dir, source.OpenTofu)
}

// Fetched reports whether Terragrunt takes the root module itself from elsewhere.
func (s *Session) Fetched() bool {
	return s.Unit != nil && s.Unit.HasSource && s.Unit.Module == ""
}

// downloadPath matches the start of a path into a downloaded module, whose directory is named by the call's key.
func (s *Session) downloadPath() *regexp.Regexp {
	name := regexp.QuoteMeta(filepath.Base(s.dataDirName(s.spec.Top)))
	return regexp.MustCompile(`(?:[^\s"'(]*[/\\])?` + name + `[/\\]modules[/\\]([\pL\pN_.-]*[\pL\pN_-])`)
}

// inModuleTerms names a downloaded module by its call, wherever a text has its directory.
func (s *Session) inModuleTerms(text string) string {
	pattern := s.downloadPath()
	return pattern.ReplaceAllStringFunc(text, func(path string) string {
		key := pattern.FindStringSubmatch(path)[1]
		if key == "modules.json" {
			return path
		}
		return "<module." + strings.ReplaceAll(key, ".", ".module.") + ">"
	})
}

// foreignPlace gives the block in the checkout that leads to a file of fetched code, and the file's own in words.
// The range is empty if nothing is seen to lead there, and the words if the file is not fetched.
func (s *Session) foreignPlace(diagnostic engine.Diagnostic) (call hcl.Range, words string) {
	file, line := s.inCheckoutTerms(diagnostic.File), diagnostic.Line
	if file == "" || strings.HasPrefix(file, "<") {
		return hcl.Range{}, ""
	}
	found := s.downloadPath().FindStringSubmatch(file)
	if found != nil {
		words = fmt.Sprintf("At %s:%d.", s.inModuleTerms(file), line)
	}
	if s.Fetched() {
		if _, err := os.Stat(fspath.Absolute(s.Dir, file)); err != nil && found == nil {
			if !filepath.IsLocal(file) {
				file = filepath.Base(file)
			}
			words = fmt.Sprintf("At %s:%d of the unit's source.", filepath.ToSlash(file), line)
		}
		return hcl.Range{Filename: filepath.Join(s.Dir, "terragrunt.hcl")}, words
	}
	if found == nil {
		return hcl.Range{}, ""
	}
	caller := s.Module
	for name := range strings.SplitSeq(found[1], ".") {
		if blocks := caller.Blocks("module." + name); len(blocks) > 0 {
			call = source.Extent(blocks[0])
		}
		caller = caller.Call(name)
	}
	return call, words
}

// editedIn words the edit of a module call as the likely cause of an error inside it, if the call has only one.
func (s *Session) editedIn(call hcl.Range) string {
	changes, file := s.checkout.Changes, s.checkout.Relative(call.Filename)
	if changes == nil || call.Start.Line == 0 {
		return ""
	}
	line := changes.FirstChange(file, call.Start.Line, call.End.Line)
	// The first line stands for a new call, or for a line that was removed.
	if line <= call.Start.Line || changes.FirstChange(file, line+1, call.End.Line) > 0 {
		return ""
	}
	return "The edit at " + prose.Code(fmt.Sprintf("%s:%d", file, line)) + ", the only one in this module call."
}
