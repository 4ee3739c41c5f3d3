package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

func (s *scope) variable(name string) value {
	v := s.given(name)
	if constraint := s.module.Attribute("var."+name, "type"); constraint != nil {
		v = frame{scope: s, literal: true}.conform(v, constraint.Expr)
	}
	return v
}

func (s *scope) given(name string) value {
	fallback := s.module.Attribute("var."+name, "default")
	if s.parent == nil {
		return s.input(name, fallback).via(Source{Kind: Variable, Name: name})
	}
	block := "module." + s.call.Name
	v, where, set := s.parent.frameOf(block, s.call).argument(block, []string{name})
	var given value
	if set {
		given = through(v, Source{Kind: Hop, Range: where, Argument: true})
	}
	if fallback == nil || set && (!v.isNull() || s.nullable(name)) {
		return given
	}
	return hop(frame{scope: s, literal: true}.eval(fallback.Expr), fallback.Range).via(Source{Kind: Variable, Name: name}).via(given.sources...)
}

func (s *scope) nullable(name string) bool {
	attr := s.module.Attribute("var."+name, "nullable")
	if attr == nil {
		return true
	}
	text, _ := frame{scope: s}.eval(attr.Expr).text()
	return text != "false"
}

// input finds the definition of a root variable that is in force. The plan has
// the real value, which may have come from a file, flag or variable that we cannot see.
func (s *scope) input(name string, fallback *hcl.Attribute) value {
	planned, inPlan := s.plan.Variables.Field(name), slices.Contains(s.plan.Variables.Fields(), name)
	actual := fromCty(planned.Cty())
	for _, attr := range slices.Backward(append([]*hcl.Attribute{fallback}, s.assignments[name]...)) {
		if attr == nil {
			continue
		}
		if v := (frame{scope: s, literal: true}).eval(attr.Expr); !inPlan || agrees(v, actual) {
			return hop(v, attr.Range)
		}
	}
	if !inPlan {
		return value{}
	}
	return actual.via(Source{Kind: Blind})
}

// agrees allows for what a type constraint does to a value: conversion, optional attributes and the order of sets.
func agrees(written, actual value) bool {
	switch {
	case written.isList:
		return len(written.keys) == len(actual.keys) && !slices.ContainsFunc(written.items(), func(item value) bool {
			return !slices.ContainsFunc(actual.keys, func(key string) bool { return agrees(item, actual.get(key)) })
		})
	case written.listed:
		return actual.listed && (len(written.keys) > 0 || len(actual.keys) == 0) &&
			!slices.ContainsFunc(written.keys, func(key string) bool { return !agrees(written.get(key), actual.get(key)) })
	}
	a, _ := written.text()
	b, _ := actual.text()
	return a == b && written.isNull() == actual.isNull()
}
