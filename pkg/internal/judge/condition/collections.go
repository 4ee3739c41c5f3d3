package condition

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plangate/plangate/pkg/internal/tf/functions"
)

// These are Terraform's own, or differ from cty's: a plan has no types, and its objects are rarely known in full.

// overItems calls with a list's items, if the list itself is known.
func overItems(list cty.Value, call func(items []cty.Value) (cty.Value, error)) (cty.Value, error) {
	list, _ = list.Unmark()
	switch kind := list.Type(); {
	case !list.IsKnown():
		return cty.DynamicVal, nil
	case list.IsNull(), !kind.IsTupleType() && !kind.IsListType() && !kind.IsSetType():
		return cty.NilVal, errArgument
	}
	return call(list.AsValueSlice())
}

func length(args []cty.Value) (cty.Value, error) {
	switch value, _ := args[0].Unmark(); {
	case !value.IsKnown():
		return cty.DynamicVal, nil
	case value.IsNull():
	case value.Type() == cty.String:
		return stdlib.Strlen(value)
	case value.CanIterateElements():
		return cty.NumberIntVal(int64(value.LengthInt())), nil
	}
	return cty.NilVal, errArgument
}

func contains(args []cty.Value) (cty.Value, error) {
	return overItems(args[0], func(items []cty.Value) (cty.Value, error) {
		for i, item := range items {
			items[i] = equal(item, args[1])
		}
		return settle(items, true)
	})
}

// quantifier is anytrue, which one true item decides, or alltrue, which one false item does.
func quantifier(decisive bool) func([]cty.Value) (cty.Value, error) {
	return func(args []cty.Value) (cty.Value, error) {
		return overItems(args[0], func(items []cty.Value) (cty.Value, error) { return settle(items, decisive) })
	}
}

func settle(items []cty.Value, decisive bool) (cty.Value, error) {
	result := cty.BoolVal(!decisive)
	for _, item := range items {
		item, _ = item.Unmark()
		switch item, err := convert.Convert(item, cty.Bool); {
		case err != nil:
			return cty.NilVal, err
		case !item.IsKnown():
			result = cty.DynamicVal
		case item.True() == decisive:
			return cty.BoolVal(decisive), nil
		}
	}
	return result, nil
}

// lookup takes null for an empty map, as providers swap the two freely.
func lookup(args []cty.Value) (cty.Value, error) {
	object, _ := args[0].Unmark()
	if !object.IsKnown() || !args[1].IsKnown() || args[1].IsMarked() {
		return cty.DynamicVal, nil
	}
	key, err := text(args[1])
	switch kind := object.Type(); {
	case err != nil, !object.IsNull() && !kind.IsObjectType() && !kind.IsMapType():
		return cty.NilVal, errArgument
	case !object.IsNull():
		if value, has := object.AsValueMap()[key]; has {
			return value, nil
		}
	}
	return args[2], nil
}

func coalesce(args []cty.Value) (cty.Value, error) {
	for _, arg := range args {
		if bare, _ := arg.Unmark(); !bare.IsNull() && !bare.RawEquals(cty.StringVal("")) {
			return arg, nil
		}
	}
	return cty.NilVal, errArgument
}

// element takes no secret for an index, as the item would tell the remainder of a division.
func element(args []cty.Value) (cty.Value, error) {
	if args[1].IsMarked() {
		return cty.DynamicVal, nil
	}
	return functions.Call(stdlib.ElementFunc, args...)
}

func one(args []cty.Value) (cty.Value, error) {
	return overItems(args[0], func(items []cty.Value) (cty.Value, error) {
		if len(items) > 1 {
			return cty.NilVal, errArgument
		}
		return append(items, cty.NullVal(cty.DynamicPseudoType))[0], nil
	})
}

func sum(args []cty.Value) (cty.Value, error) {
	return overItems(args[0], func(items []cty.Value) (total cty.Value, err error) {
		total = cty.Zero
		for _, item := range items {
			if total, err = functions.Call(stdlib.AddFunc, total, item); err != nil {
				break
			}
		}
		return total, err
	})
}
