package render

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/support/money"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

const (
	maxCostRows  = 30
	maxCostMoves = 10
)

// An estimate is the cost of a root, or of a project that matches none.
type estimate struct {
	report.Cost
	name                string
	monthly, difference *big.Rat
}

// costs are a report's estimates, the largest difference first.
type costs struct {
	roots, others []estimate
	// missing are the roots that change and have no estimate.
	missing []string
}

func costsOf(r *report.Report) (c costs) {
	read := func(cost report.Cost, name string) estimate {
		return estimate{cost, name, money.Parse(cost.Monthly), money.Parse(cost.Difference)}
	}
	for _, root := range r.Roots {
		if root.Cost != nil {
			c.roots = append(c.roots, read(*root.Cost, summary.RootName(root)))
		} else if root.Counts != (report.Counts{}) {
			c.missing = append(c.missing, summary.RootName(root))
		}
	}
	if len(c.roots)+len(r.OtherCosts) == 0 {
		return costs{}
	}
	for _, cost := range r.OtherCosts {
		// A file about a whole repository has every root that the change leaves alone.
		e := read(cost, cost.Project)
		if e.difference != nil && e.difference.Sign() != 0 || e.difference == nil && len(c.missing) > 0 || len(c.roots) == 0 && len(c.missing) > 0 {
			c.others = append(c.others, e)
		}
	}
	for _, list := range [][]estimate{c.roots, c.others} {
		slices.SortStableFunc(list, func(a, b estimate) int { return money.LargestFirst(a.difference, b.difference) })
	}
	return c
}

func inCurrency(amount, currency string) string {
	return strings.TrimSpace(amount + " " + prose.Shorten(Plain(currency), 8))
}

// total adds up the amounts that are known, each currency by itself.
func total(list []estimate, amount func(estimate) *big.Rat, format func(*big.Rat) string) string {
	sums := map[string]*big.Rat{}
	for _, e := range list {
		if amount(e) != nil {
			sums[e.Currency] = money.Add(sums[e.Currency], amount(e))
		}
	}
	var parts []string
	for _, currency := range slices.Sorted(maps.Keys(sums)) {
		parts = append(parts, inCurrency(format(sums[currency]), currency))
	}
	return prose.List(parts, 4)
}

func differenceOf(list ...estimate) string {
	return total(list, func(e estimate) *big.Rat { return e.difference }, money.Signed)
}

func monthlyOf(list ...estimate) string {
	return total(list, func(e estimate) *big.Rat { return e.monthly }, money.Grouped)
}

// sentence gives the totals, and says what they leave out. It is empty if there is nothing to say.
func (c costs) sentence() string {
	var compared, uncompared []estimate
	var failed []string
	missing, unpriced := slices.Clone(c.missing), 0
	for _, e := range c.roots {
		unpriced += max(e.Unpriced, 0)
		switch {
		case e.Failed:
			failed = append(failed, e.name)
		case e.difference != nil:
			compared = append(compared, e)
		case e.monthly != nil:
			uncompared = append(uncompared, e)
		default:
			missing = append(missing, e.name)
		}
	}
	var parts []string
	if len(compared) > 0 {
		parts = append(parts, "The monthly cost "+movement(compared)+".")
	}
	if len(uncompared) > 0 {
		subject := "The monthly cost is "
		if len(compared) > 0 {
			subject = "The monthly cost of " + prose.Count(len(uncompared), "more root") + " is "
		}
		parts = append(parts, subject+monthlyOf(uncompared...)+". The estimate has no earlier cost to compare that with.")
	}
	if unpriced > 0 {
		parts = append(parts, "That leaves out "+prose.Count(unpriced, "changed resource")+" without a fixed price.")
	}
	if len(failed) > 0 {
		parts = append(parts, "Infracost failed for "+prose.Codes(failed, 3)+"; its log says why.")
	}
	if len(missing) > 0 {
		parts = append(parts, "There is no cost estimate for "+prose.Codes(missing, 3)+".")
	}
	if n := len(c.others); n > 0 {
		text := prose.Count(n, "Infracost project") + prose.Pick(n, " matches", " match") + " no reviewed root"
		if difference := differenceOf(c.others...); difference != "" {
			text += ", with " + difference + " a month"
		}
		parts = append(parts, text+".")
	}
	return strings.Join(parts, " ")
}

func movement(compared []estimate) string {
	verb, link := "changes by "+differenceOf(compared...), ", to "
	if !slices.ContainsFunc(compared, func(e estimate) bool { return e.difference.Sign() != 0 }) {
		verb, link = "stays the same", ", at "
	}
	if slices.ContainsFunc(compared, func(e estimate) bool { return e.monthly == nil }) {
		return verb
	}
	return verb + link + monthlyOf(compared...)
}

// rows has a name, a difference and a total for each estimate, unless the sentence says it all.
func (c costs) rows() (rows [][]string) {
	if len(c.roots) <= 1 && len(c.others) == 0 {
		return nil
	}
	for i, e := range slices.Concat(c.roots, c.others) {
		row := []string{prose.Code(e.name), differenceOf(e), monthlyOf(e)}
		if i >= len(c.roots) {
			row[0] += " (no root)"
		}
		for column, text := range row {
			if text == "" && e.Failed {
				row[column] = "failed"
			} else if text == "" {
				row[column] = "not known"
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// movers has a name and a difference for the resources that move the cost most, of all estimates together.
func (c costs) movers() (rows [][]string) {
	var moves []estimate
	all := slices.Concat(c.roots, c.others)
	for _, e := range all {
		for _, mover := range e.Movers {
			move := estimate{Cost: e.Cost, name: prose.Code(mover.Address), difference: money.Parse(mover.Difference)}
			if len(all) > 1 {
				move.name += " in " + prose.Code(e.name)
			}
			moves = append(moves, move)
		}
	}
	slices.SortStableFunc(moves, func(a, b estimate) int { return money.LargestFirst(a.difference, b.difference) })
	for _, move := range moves[:min(len(moves), maxCostMoves)] {
		rows = append(rows, []string{move.name, differenceOf(move)})
	}
	return rows
}

// writeCost has the totals in plain sight. The tables are folded, and left out where there is no room.
func (m *markdown) writeCost(room bool) {
	c := costsOf(m.report)
	sentence := c.sentence()
	if sentence == "" {
		return
	}
	m.block("💰 " + inline(sentence))
	rows, movers := c.rows(), c.movers()
	if !room || len(rows)+len(movers) == 0 {
		return
	}
	m.fold("Monthly cost, as Infracost estimates it", func() {
		m.writeAmounts([]string{"Root", "Difference", "After the change"}, rows[:min(len(rows), maxCostRows)])
		if left := len(rows) - maxCostRows; left > 0 {
			m.block("The JSON report has " + prose.Count(left, "more estimate") + ".")
		}
		m.writeAmounts([]string{"Largest movers", "Difference"}, movers)
	})
}

func (m *markdown) writeAmounts(titles []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	lines := []string{tableRow(titles), "|---|" + strings.Repeat("--:|", len(titles)-1)}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = cell(text)
		}
		lines = append(lines, tableRow(cells))
	}
	m.block(strings.Join(lines, "\n"))
}

func (t Terminal) cost(out *strings.Builder, r *report.Report) {
	c := costsOf(r)
	sentence := c.sentence()
	if sentence == "" {
		return
	}
	out.WriteString(t.Sentence(sentence) + "\n")
	for _, row := range c.rows() {
		out.WriteString("  - " + t.Sentence(row[0]+": difference "+row[1]+"; total "+row[2]) + "\n")
	}
	for i, row := range c.movers() {
		if i == 0 {
			out.WriteString("  Largest movers:\n")
		}
		out.WriteString("  - " + t.Sentence(row[0]+": "+row[1]) + "\n")
	}
	out.WriteString("\n")
}
