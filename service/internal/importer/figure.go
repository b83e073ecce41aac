package importer

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"rollcall/service/amount"
	"rollcall/service/message"
)

// figure is an amount as a cell spells it, taken apart. Its value may still depend on the column's decimal mark.
type figure struct {
	// digits has the marks between them too. It is empty for a cell that holds no amount.
	digits   string
	negative bool
	// dashed says that the minus stands after the number.
	dashed bool
	// power is that of ten, from an exponent or a word such as 万.
	power int
	// currency is zero unless the cell names one.
	currency currency
	// marks is those with which the digits make a number.
	marks mark
}

// plainSigns folds what typesetting and other keyboards use into the ASCII that it stands for.
var plainSigns = strings.NewReplacer("−", "-", "–", "-", "—", "-", "‐", "-", "‑", "-", "﹣", "-", "’", "'", "‘", "'",
	"\u00A0", " ", "\u202F", " ", "\u2009", " ", "\u2007", " ", "\u200E", "", "\u200F", "")

// magnitudes is the words for a power of ten that may follow a number, the longer first.
var magnitudes = []struct {
	word  string
	power int
}{{"万亿", 12}, {"千万", 7}, {"百万", 6}, {"千", 3}, {"万", 4}, {"萬", 4}, {"亿", 8}, {"億", 8}}

var exponent = regexp.MustCompile(`^([0-9]*[.,]?[0-9]+)([eE][+-]?[0-9]{1,3})$`)

// parseFigure reads a cell of text.
func parseFigure(cell string) (f figure, err error) {
	text := strings.TrimLeft(unguard(cell), "'`") // either keeps a spreadsheet from changing a number
	if !isASCII(text) {
		text = plainSigns.Replace(width.Fold.String(text))
	}
	before, number, after := cutNumber(text)
	if number == "" || text[0] == '#' {
		if isNoAmount(text) {
			return figure{}, nil
		}
		return figure{}, notAmount(cell)
	}
	f.digits, f.marks = number, fittingMarks(number)
	if lengthBefore(number, 'e', 'E') < len(number) {
		if err := f.takeExponent(cell); err != nil {
			return figure{}, err
		}
	}
	if f.marks == 0 {
		return figure{}, notAmount(cell)
	}
	if before == "" && after == "" {
		return f, nil
	}
	return f, f.takeSurroundings(cell, before, after)
}

// storedFigure reads a number of a workbook or of JSON. It has a decimal point in any country, and no exponent has rounded it.
func storedFigure(number storedNumber) (f figure, err error) {
	if number.unit == "%" {
		return figure{}, message.Errorf("%s is shown as a percentage, which cannot be added up; format the column as plain numbers", shorten(number.text))
	}
	f.marks = point
	f.currency, _ = findCurrency(number.unit)
	f.digits, f.negative = strings.CutPrefix(number.text, "-")
	if at := lengthBefore(f.digits, 'e', 'E'); at < len(f.digits) {
		f.power, err = strconv.Atoi(f.digits[at+1:])
		f.digits = f.digits[:at]
	}
	if err != nil || fittingMarks(f.digits)&point == 0 {
		return figure{}, notAmount(number.text)
	}
	return f, nil
}

// cutNumber cuts around the first and the last digit. A mark right before them is the number's, unless it ends a word, as in Rs.500.
func cutNumber(text string) (before, number, after string) {
	from, to := 0, len(text)
	for from < to && !isDigit(text[from]) {
		from++
	}
	for from < to && !isDigit(text[to-1]) {
		to--
	}
	if from > 0 && from < to && (text[from-1] == '.' || text[from-1] == ',') {
		if last, _ := utf8.DecodeLastRuneInString(text[:from-1]); !unicode.IsLetter(last) {
			from--
		}
	}
	return text[:from], text[from:to], text[to:]
}

// isNoAmount recognises the ways of writing that there is none, with an accountant's "$ -".
func isNoAmount(text string) bool {
	switch text {
	case "", "/", `\N`, "#N/A", "N/A", "n/a", "NA", "None", "nan", "nil", "无":
		return true
	}
	rest := strings.Trim(text, "- ")
	_, isCurrency := findCurrency(rest)
	return isNullWord(text) || rest == "" || isCurrency && strings.Contains(text, "-")
}

func notAmount(cell string) error {
	switch shown := shorten(cell); {
	case strings.HasPrefix(cell, "###"):
		return message.Errorf("%q is what a spreadsheet shows in a narrow column; widen it and export again", shown)
	case isNoValue(cell):
		return message.Errorf("%s is a spreadsheet's error, and stands where the amount should be", shown)
	case len(cell) >= len("03/04/26") && isDate(cell), isClock(cell):
		return message.Errorf("%q is a date or a time, and not an amount", shown)
	default:
		return message.Errorf("%q is not an amount; write it like 1234.50", shown)
	}
}

// shownDigits is how many digits spreadsheets, and programs by default, show of a number that they round to an exponent.
const shownDigits = 6

// takeExponent refuses one that stands for lost digits: it calls for more than there are, and is written as after rounding.
func (f *figure) takeExponent(cell string) error {
	parts := exponent.FindStringSubmatch(f.digits)
	if parts == nil {
		return notAmount(cell)
	}
	f.digits, f.marks = parts[1], eitherMark
	switch {
	case strings.Contains(f.digits, "."):
		f.marks = point
	case strings.Contains(f.digits, ","):
		f.marks = comma
	}
	f.power, _ = strconv.Atoi(parts[2][1:]) // it has three digits at most
	places := max(len(f.digits)-lengthBefore(f.digits, '.', ',')-1, 0)
	bySpreadsheet := strings.HasPrefix(parts[2], "E+") && len(parts[2]) == len("E+11")
	if places < f.power && (bySpreadsheet || places == shownDigits-1) {
		return message.Errorf("a spreadsheet has rounded the amount to %s and its digits are lost; format the column as plain numbers and export it again", shorten(cell))
	}
	return nil
}

// takeSurroundings reads the sign, the currency and the magnitude that stand around the number.
func (f *figure) takeSurroundings(cell, before, after string) error {
	if strings.ContainsAny(before+after, "%‰") {
		return message.Errorf("%q is a percentage, which cannot be added up", shorten(cell))
	}
	// 12. and 12,- are whole amounts, and the dash is no minus.
	if after != "" && (after[0] == '.' || after[0] == ',') {
		if f.marks = fittingMarks(f.digits + after[:1] + "0"); f.marks == 0 {
			return notAmount(cell)
		}
		after = strings.TrimLeft(after[1:], "-")
	}
	for _, magnitude := range magnitudes {
		if rest, found := strings.CutPrefix(strings.TrimSpace(after), magnitude.word); found {
			if after, f.power, f.marks = rest, f.power+magnitude.power, f.marks&point; f.marks == 0 {
				return notAmount(cell)
			}
			break
		}
	}
	switch keepSigns(before) + "0" + keepSigns(after) {
	case "0", "+0", "0+":
	case "-0", "(0)":
		f.negative = true
	case "0-":
		f.negative, f.dashed = true, true
	default:
		return message.Errorf("%q has signs or brackets that cannot be read; write a negative amount like -12.50", shorten(cell))
	}
	for _, side := range []string{before, after} {
		word := strings.Trim(side, signs+" ")
		if word == "" {
			continue
		}
		named, known := findCurrency(word)
		if known {
			f.currency, known = f.currency.with(named)
		}
		if !known {
			return message.Errorf("%q is not an amount, because of %q; write the number alone, or with one currency", shorten(cell), shorten(word))
		}
	}
	// USD.50 may be fifty or a half.
	if word, pointed := strings.CutSuffix(before, "."); pointed && !isAbbreviation(strings.Trim(word, signs+" ")) {
		return notAmount(cell)
	}
	return nil
}

const signs = "+-()"

func keepSigns(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(signs, r) {
			return r
		}
		return -1
	}, text)
}

// isAmbiguous reports whether the figure has two values, as 1,234 has.
func (f figure) isAmbiguous() bool {
	return f.marks == eitherMark && lengthBefore(f.digits, '.', ',') < len(f.digits)
}

// value reads the figure with one of its marks.
func (f figure) value(decimal mark) (amount.Amount, error) {
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == rune(decimal.sign()):
			return '.'
		case r < '0':
			return -1
		}
		return r
	}, f.digits)
	if f.power != 0 {
		plain += "e" + strconv.Itoa(f.power)
	}
	value, err := amount.Parse(plain)
	if f.negative {
		value = amount.Amount{}.Minus(value)
	}
	return value, err
}

// isRounded reports whether the figure has more decimal places than an amount keeps.
func (f figure) isRounded(decimal mark) bool {
	_, fraction, _ := strings.Cut(f.digits, string(decimal.sign()))
	return len(strings.TrimRight(fraction, "0"))-f.power > amount.Places
}
