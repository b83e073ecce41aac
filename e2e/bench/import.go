package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"rollcall/service"
)

// imported is the runs of one size of file.
type imported struct {
	setBit  times
	command importRuns
}

// importRuns is those of the whole command, with the summary that the last printed.
type importRuns struct {
	took    times
	peak    int64
	summary string
}

func (r *importRuns) run(ctx context.Context, s *site, args ...string) error {
	cmd, err := s.command(ctx, append([]string{"import"}, args...)...)
	if err != nil {
		return err
	}
	began := time.Now()
	output, err := outputOf(cmd)
	if err != nil {
		return err
	}
	r.took = append(r.took, time.Since(began))
	r.summary, _, _ = strings.Cut(string(output), peakLabel)
	peak, err := numberAfter(output, peakLabel)
	r.peak = max(r.peak, peak)
	return err
}

var importSpeed = measurement{name: "import", take: func(ctx context.Context, b *bench) error {
	rows := b.Users / 10
	got, err := b.importRows(ctx, rows)
	if err != nil {
		return err
	}
	work := fmt.Sprintf("importing a CSV of %s rows", comma(rows))
	b.addSpeed("import", work, "its `SETBIT`s, ready encoded, through `redis-cli --pipe`", got.setBit, got.command.took)
	b.addPeak("import/peak", "peak memory while "+work, got.command.peak)
	return nil
}}

var importScale = measurement{name: "import-scale", take: func(ctx context.Context, b *bench) error {
	few, err := b.importRows(ctx, b.Users/100)
	if err != nil {
		return err
	}
	many, err := b.importRows(ctx, b.Users/10)
	if err == nil {
		b.addScale("import-scale", fmt.Sprintf("import: %s and %s rows", comma(b.Users/100), comma(b.Users/10)), few.command.took, many.command.took)
	}
	return err
}}

// importRows times the whole command, from its start to its exit, into an empty server.
func (b *bench) importRows(ctx context.Context, rows int) (*imported, error) {
	if got := b.imports[rows]; got != nil {
		return got, nil
	}
	dir, err := os.MkdirTemp("", "rollcall-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	csv, commands := filepath.Join(dir, "events.csv"), filepath.Join(dir, "commands")
	if err := writeRows(csv, commands, past(b.size), rows); err != nil {
		return nil, err
	}
	got := new(imported)
	for range b.runs {
		err := b.scratch(ctx, func(s *site) error {
			took, err := b.pipe(ctx, s, commands)
			if err != nil {
				return err
			}
			got.setBit = append(got.setBit, took)
			return got.run(ctx, s, csv)
		})
		if err != nil {
			return nil, err
		}
	}
	b.imports[rows] = got
	return got, nil
}

func (b *bench) pipe(ctx context.Context, s *site, commands string) (time.Duration, error) {
	file, err := os.Open(commands)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	cmd := b.tool(ctx, s, "redis-cli", "--pipe")
	cmd.Stdin = file
	began := time.Now()
	_, err = outputOf(cmd)
	return time.Since(began), err
}

// run imports a file, and checks each day against the plain keys.
func (i *imported) run(ctx context.Context, s *site, csv string) error {
	if err := i.command.run(ctx, s, csv); err != nil {
		return err
	}
	want, err := dayByDay.run(ctx, s.plain, s.population)
	if err != nil {
		return err
	}
	return s.withService(ctx, service.Config{}, func(svc *service.Service) error {
		got, err := trend.question(s.population).put(ctx, svc)
		if err != nil {
			return err
		}
		return agree(want, got.Numbers)
	})
}

// visitor is the user of one incoming event: any of the first tenth of the users.
func (p population) visitor(event int) int { return draw(event, 1, p.Users/10) }

// writeRows writes the same events, in the order of their days, as CSV and as Redis's protocol.
func writeRows(csv, commands string, p population, rows int) error {
	keys := dayKeys("active", p.Days)
	each := func(line func(w *bufio.Writer, user, key string)) func(*bufio.Writer) {
		return func(w *bufio.Writer) {
			for row := range rows {
				line(w, strconv.Itoa(p.visitor(row)), keys[int64(row)*int64(len(keys))/int64(rows)])
			}
		}
	}
	return errors.Join(
		writeFile(csv, "user_id,event,date\n", each(func(w *bufio.Writer, user, key string) {
			fmt.Fprintf(w, "%s,active,%s\n", user, key[len("active:"):])
		})),
		writeFile(commands, "", each(func(w *bufio.Writer, user, key string) {
			fmt.Fprintf(w, "*4\r\n$6\r\nSETBIT\r\n$%d\r\n%s\r\n$%d\r\n%s\r\n$1\r\n1\r\n", len(key), key, len(user), user)
		})))
}

// writeFile leaves nothing for the disk to do during a timing.
func writeFile(path, header string, body func(*bufio.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 1<<20)
	fmt.Fprint(w, header)
	body(w)
	return errors.Join(w.Flush(), file.Sync(), file.Close())
}
