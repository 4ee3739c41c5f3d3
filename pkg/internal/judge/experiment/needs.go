package experiment

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/source"
)

// Undoing one edit alone often leaves a configuration that cannot be planned. This file guesses, from the names in
// the edits, which must go together. A wrong guess only costs a plan.

var (
	blockHeader = regexp.MustCompile(`(?m)^(variable|module|output|resource|data) +"([\w-]+)"(?: +"([\w-]+)")?`)
	argument    = regexp.MustCompile(`(?m)^\s*([\w-]+)\s*=`)
	reference   = regexp.MustCompile(`\b(?:data\.)?[a-z][\w-]*\.[\w-]+`)
	outputOfUse = regexp.MustCompile(`\bmodule\.[\w-]+(?:\[[^\]]*\])?\.([\w-]+)`)
	movedHeader = regexp.MustCompile(`(?m)^moved *\{`)
	origin      = regexp.MustCompile(`(?m)^\s*(source|version)\s*=`)
)

// declared lists the names that some lines of a block define, as other lines would refer to them.
func declared(lines []string, block string) (names []string) {
	text := strings.Join(lines, "")
	for _, header := range blockHeader.FindAllStringSubmatch(text, -1) {
		switch header[1] {
		case "variable":
			names = append(names, "var."+header[2])
		case "resource":
			names = append(names, header[2]+"."+header[3])
		case "data":
			names = append(names, "data."+header[2]+"."+header[3])
		default:
			names = append(names, header[1]+"."+header[2])
		}
	}
	if block == "locals" || strings.Contains(text, "locals {") {
		for _, local := range argument.FindAllStringSubmatch(text, -1) {
			names = append(names, "local."+local[1])
		}
	}
	return names
}

// used lists the names that some lines refer to. To give a variable a value is to use it.
func used(lines []string, block, file string) []string {
	text := strings.Join(lines, "")
	names := reference.FindAllString(text, -1)
	for _, output := range outputOfUse.FindAllStringSubmatch(text, -1) {
		names = append(names, "output."+output[1])
	}
	return append(names, assigned(text, block, file)...)
}

func assigned(text, block, file string) (names []string) {
	if strings.HasPrefix(block, "module ") || strings.HasPrefix(text, "module ") || path.Ext(file) == ".tfvars" {
		for _, input := range argument.FindAllStringSubmatch(text, -1) {
			names = append(names, "var."+input[1])
		}
	}
	return names
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func connect(edits []*Edit) {
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit *Edit) bool { return !isHCL(edit.File) })
	connectByNames(edits)
	connectMoves(edits)
	var providers []*Edit
	unbalanced, inModule := map[*File][]*Edit{}, map[string][]*Edit{}
	for _, edit := range edits {
		switch {
		case path.Base(edit.File) == source.LockFileName, edit.block == "terraform" && edit.changesOrigin():
			providers = append(providers, edit)
		case strings.HasPrefix(edit.block, "module "):
			inModule[edit.File+edit.block] = append(inModule[edit.File+edit.block], edit)
		}
		if depth(edit.old...) != depth(edit.new...) {
			unbalanced[edit.file] = append(unbalanced[edit.file], edit)
		}
	}
	together(providers)
	for _, halves := range unbalanced {
		together(halves)
	}
	for _, call := range inModule {
		connectUpgrade(call)
	}
}

func (e *Edit) changesOrigin() bool {
	return origin.MatchString(strings.Join(e.new, ""))
}

func connectByNames(edits []*Edit) {
	adds, removes := map[string][]*Edit{}, map[string][]*Edit{}
	for _, edit := range edits {
		before, after := declared(edit.old, edit.block), declared(edit.new, edit.block)
		for _, name := range without(after, before) {
			adds[name] = append(adds[name], edit)
		}
		for _, name := range without(before, after) {
			removes[name] = append(removes[name], edit)
		}
	}
	for name, adders := range adds {
		if len(removes[name]) > 0 {
			together(slices.Concat(adders, removes[name])) // it only moves
		}
	}
	for _, edit := range edits {
		for _, name := range used(edit.new, edit.block, edit.File) {
			for _, adder := range adds[name] {
				adder.needs = append(adder.needs, edit)
			}
		}
		for _, name := range used(edit.old, edit.block, edit.File) {
			edit.needs = append(edit.needs, removes[name]...)
		}
	}
}

// connectMoves keeps a moved block as long as the new address does. Undone alone, it would destroy what it moves,
// and hide that another edit's undoing has spared that.
func connectMoves(edits []*Edit) {
	for _, move := range edits {
		if move.block != "moved" && !movedHeader.MatchString(strings.Join(move.new, "")) {
			continue
		}
		named := used(move.new, "", "")
		for _, other := range edits {
			names := declared(append([]string{other.block + "\n"}, other.new...), "")
			if other != move && slices.ContainsFunc(names, func(name string) bool { return slices.Contains(named, name) }) {
				move.needs = append(move.needs, other)
			}
		}
	}
}

// connectUpgrade has a module's old version go without the arguments that only the new one may know.
func connectUpgrade(call []*Edit) {
	for _, upgrade := range call {
		for _, other := range call {
			if upgrade.changesOrigin() && !slices.Equal(argumentsIn(other.old), argumentsIn(other.new)) {
				upgrade.needs = append(upgrade.needs, other)
			}
		}
	}
}

func argumentsIn(lines []string) []string {
	return assigned(strings.Join(lines, ""), "module ", "")
}

// together has each of some edits need the others.
func together(edits []*Edit) {
	for i, edit := range edits {
		edit.needs = append(edit.needs, edits[(i+1)%len(edits)])
	}
}

// WithNeeds adds to some edits all that must be undone with them.
func WithNeeds(edits ...*Edit) (all []*Edit) {
	seen := map[*Edit]bool{}
	for waiting := slices.Clone(edits); len(waiting) > 0; waiting = waiting[1:] {
		if edit := waiting[0]; !seen[edit] {
			seen[edit] = true
			all = append(all, edit)
			waiting = append(waiting, edit.needs...)
		}
	}
	return all
}
