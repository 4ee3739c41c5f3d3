// Package money reads, adds and writes decimal amounts exactly.
package money

import (
	"math/big"
	"regexp"
	"strings"
)

// decimal is narrower than what big.Rat takes, which has fractions, and exponents that fill the memory.
var decimal = regexp.MustCompile(`^-?\d{1,20}(\.\d{1,60})?([eE][-+]?\d{1,2})?$`)

// Parse gives nil for anything but a decimal number.
func Parse(text string) *big.Rat {
	if !decimal.MatchString(text) {
		return nil
	}
	amount, _ := new(big.Rat).SetString(text)
	return amount
}

// Add takes nil for an amount that is not there, so the sum is nil only if both are.
func Add(a, b *big.Rat) *big.Rat {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(big.Rat).Add(a, b)
}

// LargestFirst orders amounts by their size, whatever their sign, with nil last.
func LargestFirst(a, b *big.Rat) int {
	size := func(amount *big.Rat) *big.Rat {
		if amount == nil {
			return big.NewRat(-1, 1)
		}
		return new(big.Rat).Abs(amount)
	}
	return size(b).Cmp(size(a))
}

// Cents rounds an amount to two places, as in "-1234.50". Nil gives the empty string.
func Cents(amount *big.Rat) string {
	if amount == nil {
		return ""
	}
	if text := amount.FloatString(2); text != "-0.00" {
		return text
	}
	return "0.00"
}

// Grouped is Cents for people, as in "-1,234.50".
func Grouped(amount *big.Rat) string {
	text := Cents(amount)
	for at := len(text) - len("000.00"); at > strings.Count(text, "-"); at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// Signed is Grouped with a plus before a rise.
func Signed(amount *big.Rat) string {
	text := Grouped(amount)
	if amount.Sign() <= 0 || text == "0.00" {
		return text
	}
	return "+" + text
}
