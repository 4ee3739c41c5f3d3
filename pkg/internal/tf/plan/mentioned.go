package plan

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// Mentionable finds which of many values another one mentions, without trying each. The zero value is empty.
type Mentionable struct {
	numbers map[string][]int
	lengths []int
}

// Add files a value under a number.
func (m *Mentionable) Add(v Value, number int) {
	for _, item := range v.items() {
		m.Add(item, number)
	}
	if v.text == "" {
		return
	}
	if m.numbers == nil {
		m.numbers = map[string][]int{}
	}
	m.numbers[v.text] = append(m.numbers[v.text], number)
	if !slices.Contains(m.lengths, len(v.text)) {
		m.lengths = append(m.lengths, len(v.text))
	}
}

// In gives the numbers of the values that v Mentions, in no order and maybe more than once.
func (m *Mentionable) In(v Value) (numbers []int) {
	for _, item := range v.items() {
		numbers = append(numbers, m.In(item)...)
	}
	for start := range len(v.text) {
		if prose.SplitsWord(v.text, start) {
			continue
		}
		for _, length := range m.lengths {
			if end := start + length; end <= len(v.text) && !prose.SplitsWord(v.text, end) {
				numbers = append(numbers, m.numbers[v.text[start:end]]...)
			}
		}
	}
	return numbers
}
