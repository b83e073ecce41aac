package main

import "fmt"

var stickiness = &race{
	name: "stickiness", work: "stickiness", needs: []*dataset{active}, states: []state{cold, warm},
	baseline: chained(itsChain, func(c *chain, p population) {
		digits := c.sum(dayKeys("active", p.Days))
		c.tally(c.union("anyone", digits), digits, 0, p.Days.Len())
	}),
	question: func(p population) question { return readDays("active")(p)[0] },
	warmUp:   func(p population) []question { return []question{union.question(p), lifecycle.question(p)} },
}

// sum adds up bitmaps with carry-save adders. It returns a key for each binary
// digit of every user's total, the lowest first.
func (c *chain) sum(keys []string) (digits []string) {
	for len(keys) > 0 {
		var carries []string
		digit, name := keys[0], fmt.Sprint("digit", len(digits))
		for rest := keys[1:]; len(rest) > 0; rest = rest[min(2, len(rest)):] {
			carryName := fmt.Sprint(name, "carry", len(carries))
			carry := c.bitop("AND", carryName, digit, rest[0])
			digit = c.bitop("XOR", name, digit, rest[0])
			if len(rest) > 1 {
				c.bitop("OR", carryName, carry, c.bitop("AND", "both", digit, rest[1]))
				c.bitop("XOR", name, digit, rest[1])
			}
			carries = append(carries, carry)
		}
		digits, keys = append(digits, digit), carries
	}
	return digits
}

// tally counts the users with each total from 1 to most, in order. It divides
// users, whose totals are least or more, by the highest of the digits.
func (c *chain) tally(users string, digits []string, least, most int) {
	if len(digits) == 0 {
		if least > 0 {
			c.count(users)
		}
		return
	}
	top := len(digits) - 1
	if least+1<<top > most {
		c.tally(users, digits[:top], least, most)
		return
	}
	with := c.bitop("AND", fmt.Sprint("with", top), users, digits[top])
	c.tally(c.bitop("XOR", fmt.Sprint("without", top), users, with), digits[:top], least, most)
	c.tally(with, digits[:top], least+1<<top, most)
}
