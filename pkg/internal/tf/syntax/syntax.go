// Package syntax is the only caller of the HCL parsers, so that every text meets the same limit on nesting.
package syntax

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/plangate/plangate/pkg/internal/support/textfile"
)

// MaxNesting is the most brackets that may be open at once. The parsers have no limit but the stack's.
const MaxNesting = 1000

// File parses a file as a user saved it, as JSON if its name says so. After an error the file may be partial, or nil.
func File(name string, data []byte) (*hcl.File, hcl.Diagnostics) {
	return file(name, strings.HasSuffix(name, ".json"), data)
}

// NamelessFile is File with ranges that do not name the file.
func NamelessFile(name string, data []byte) (*hcl.File, hcl.Diagnostics) {
	return file("", strings.HasSuffix(name, ".json"), data)
}

func file(name string, isJSON bool, data []byte) (*hcl.File, hcl.Diagnostics) {
	if isJSON {
		return parse(textfile.UTF8(data), name, hcl.InitialPos, hcljson.ParseWithStartPos)
	}
	return parse(textfile.UTF8(data), name, hcl.InitialPos, hclsyntax.ParseConfig)
}

// Expression parses one expression.
func Expression(text string) (hclsyntax.Expression, hcl.Diagnostics) {
	return parse([]byte(text), "", hcl.InitialPos, hclsyntax.ParseExpression)
}

// Template parses a string with interpolations, which starts at a place in a file.
func Template(text, name string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	return parse([]byte(text), name, start, hclsyntax.ParseTemplate)
}

// Reference parses a reference such as aws_vpc.this["a"].id.
func Reference(text string) (hcl.Traversal, hcl.Diagnostics) {
	return parse([]byte(text), "", hcl.InitialPos, hclsyntax.ParseTraversalAbs)
}

type parser[T any] func(data []byte, name string, start hcl.Pos) (T, hcl.Diagnostics)

func parse[T any](data []byte, name string, start hcl.Pos, read parser[T]) (T, hcl.Diagnostics) {
	if !TooDeep(data) {
		return read(data, name, start)
	}
	var nothing T
	return nothing, hcl.Diagnostics{{
		Severity: hcl.DiagError,
		Summary:  fmt.Sprintf("More than %d brackets are open at once", MaxNesting),
		Subject:  &hcl.Range{Filename: name, Start: start, End: start},
	}}
}

// TooDeep reports whether a text has more than MaxNesting brackets open at once.
func TooDeep(data []byte) bool {
	open := 0
	for _, c := range data {
		switch c {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open = max(open-1, 0)
		}
		if open > MaxNesting {
			return true
		}
	}
	return false
}
