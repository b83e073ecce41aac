package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"

	"rollcall/service/message"
)

// progress is one bar at a time on standard error, drawn only on a terminal.
// Its methods ignore errors of drawing, which must not fail the work.
type progress struct {
	app   *app
	label message.Message
	bar   *progressbar.ProgressBar
}

// start replaces the bar. A total of -1 is not known.
func (p *progress) start(label message.Message, total int64, options ...progressbar.Option) {
	p.clear()
	p.label = label
	p.bar = progressbar.NewOptions64(total, append(options,
		progressbar.OptionSetVisibility(isTerminal(p.app.stderr)),
		progressbar.OptionSetWriter(p.app.stderr),
		progressbar.OptionSetDescription(p.app.language.Say(label)),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish(),
	)...)
}

// steps gives the callback that the service reports its work to.
func (p *progress) steps(label message.Message) func(done, total int) {
	return func(done, total int) {
		if !p.label.Equal(label) {
			p.start(label, int64(max(total, 1)))
		}
		_ = p.bar.Set(done)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar, p.label = nil, message.Message{}
	}
}

// barWriter ignores a bar's errors, such as that of passing its end: parts of a Parquet file are read twice.
type barWriter struct{ bar *progressbar.ProgressBar }

func (w barWriter) Write(p []byte) (int, error) {
	_ = w.bar.Add(len(p))
	return len(p), nil
}

type barFile struct {
	file *os.File
	bar  barWriter
}

func (f barFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	_, _ = f.bar.Write(p[:n])
	return n, err
}
