package cli

import (
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service"
	"rollcall/service/message"
)

// settings is the flags that every command takes. The service applies their defaults.
type settings struct {
	Redis    string `env:"ROLLCALL_REDIS" placeholder:"URL" help:"The store: redis://, rediss://, unix://, redis+cluster:// or redis+sentinel://. Default: a private server."`
	DataDir  string `env:"ROLLCALL_DATA_DIR" predictor:"folder" placeholder:"DIR" help:"Where the private server keeps its files. Default: rollcall in your data folder."`
	Prefix   string `env:"ROLLCALL_PREFIX" placeholder:"TEXT" help:"The start of every key that Rollcall owns. Default: rollcall."`
	Timezone string `env:"ROLLCALL_TIMEZONE" placeholder:"NAME" help:"Where a day begins, such as Asia/Shanghai; fixed once a day is stored. Default: this machine's zone, if its name is certain."`
	IDs      string `name:"ids" env:"ROLLCALL_IDS" placeholder:"auto|text" help:"text keeps numeric ids in the dictionary too; fixed by the first write. Default: auto."`
	Format   string `env:"ROLLCALL_FORMAT" enum:"table,json,csv,xlsx,txt,redis,bitset,roaring" default:"table" placeholder:"table|json|csv|xlsx" help:"The form of a result; members also takes txt, redis, bitset and roaring. Default: table."`
	// Lang is here for the help and the parser. Its value is needed before a line is parsed, so chooseLanguage reads it.
	Lang string `env:"ROLLCALL_LANG" placeholder:"TAG" help:"The language of results, messages, help and sample data, such as zh-CN. Default: en."`

	Source     string   `env:"ROLLCALL_SOURCE" placeholder:"URL" help:"The Redis that holds attached keys, which is only read. Default: the store."`
	SourceRate byteSize `env:"ROLLCALL_SOURCE_RATE" placeholder:"SIZE" help:"The most bytes a second that are read from the source. Default: no limit."`

	MaxNames  limit `env:"ROLLCALL_MAX_NAMES" placeholder:"N" help:"The most events, tags, dimensions and audiences that the store may have. Default: 20000."`
	MaxValues limit `env:"ROLLCALL_MAX_VALUES" placeholder:"N" help:"The most values that one dimension may have. Default: 65000."`
}

// dropEmptyVariables makes ROLLCALL_FORMAT= no setting, as a Compose file or a
// unit file means it. kong would parse the empty text as a value.
func dropEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "ROLLCALL_") {
			_ = os.Unsetenv(name) // the name came from the environment, so it is valid
		}
	}
}

// byteSize is a flag such as 512MB.
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size == 0 || size > math.MaxInt64 {
		return message.Errorf("%q is not a size above zero, such as 512MB or 2GB", text)
	}
	*b = byteSize(size)
	return nil
}

// limit refuses 0, which the service would take for its default and a user might mean as no limit.
type limit int

func (l *limit) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 1 {
		return message.Errorf("%q is not a whole number above zero", text)
	}
	*l = limit(n)
	return nil
}

func (s settings) config() service.Config {
	return service.Config{
		Redis: s.Redis, Source: s.Source, SourceRate: int64(s.SourceRate), Prefix: s.Prefix, Timezone: s.Timezone, IDs: s.IDs,
		MaxNames: int(s.MaxNames), MaxValues: int(s.MaxValues),
	}
}
