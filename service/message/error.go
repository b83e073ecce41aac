package message

import "fmt"

// Worder is a value, most often an error, that can give its text as a Message.
type Worder interface {
	Words() Message
}

// Errorf is fmt.Errorf, %w included, for an error that keeps its Message.
func Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &wordedError{err, Message{format: format, args: args, english: err.Error()}}
}

type wordedError struct {
	error
	words Message
}

func (e *wordedError) Words() Message { return e.words }

func (e *wordedError) Unwrap() error { return e.error }

// Of is all that an error says. It does not look down the chain, since an
// error that wraps another may have added to its text.
func Of(err error) Message {
	if worder, ok := err.(Worder); ok {
		return worder.Words()
	}
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		var lines []Message
		for _, each := range several.Unwrap() {
			lines = append(lines, Of(each))
		}
		// An error of errors.Join says nothing but these lines.
		if joined := Join("%s\n%s", lines); joined.english == err.Error() {
			return joined
		}
	}
	return Text(err.Error())
}
