package main

// state is what a process has done before it is timed. In none has it seen the question.
type state string

const (
	// cold has only connected, as a one-off command has.
	cold state = "cold"
	// ready is a server that has done what serve does at its start, and has been asked nothing.
	ready state = "ready"
	// warm is a server that has the bitmaps in its cache from other questions.
	warm state = "warm"
)

// goal names the goal of a measurement in this state.
func (s state) goal(measurement string) string { return measurement + "/" + string(s) }

func (s state) label(work string) string { return work + ", " + string(s) }
