package amount_test

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/amount"
)

func TestTextIsReadToSixPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "-0.00": "0", "19.90": "19.9", "+100": "100", ".5": "0.5", "5.": "5", "1e3": "1000", "1.5E-2": "0.015", "007": "7",
		"0.30000000000000004": "0.3", "0.0000005": "0.000001", "-0.0000005": "-0.000001", "0.00000049": "0", "5e-300": "0", "0e999": "0",
		"999999999999999999999999999999.999999": "999999999999999999999999999999.999999",
	} {
		if got, err := amount.Parse(text); err != nil || got.String() != want {
			t.Errorf("%s is read as %s, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-", ".", "1,5", "1.2.3", "--1", "-+1", "1e", "e1", "NaN", "0x10", " 1", "1e30", "1e99999"} {
		if got, err := amount.Parse(text); err == nil {
			t.Errorf("%q is read as %s", text, got)
		}
	}
}

func TestJSONTakesNumbersAndStrings(t *testing.T) {
	var got []amount.Amount
	if err := json.Unmarshal([]byte(`[19.90, "-0.01", 123456789012345.678901, null]`), &got); err != nil {
		t.Fatal(err)
	}
	if text, err := json.Marshal(got); err != nil || string(text) != `[19.9,-0.01,123456789012345.678901,0]` {
		t.Errorf("written as %s, %v", text, err)
	}
	if json.Unmarshal([]byte(`[true]`), &got) == nil {
		t.Error("true is taken for an amount")
	}
}

func TestTheLimitNamesTheAmount(t *testing.T) {
	if err := amount.Limit().Minus(amount.Millionths(1)).Check("revenue"); err != nil {
		t.Error(err)
	}
	if err := amount.Limit().Times(-1).Check("revenue"); err == nil || !strings.Contains(err.Error(), `"revenue" is -1000000000000000`) {
		t.Errorf("the limit gives %v", err)
	}
}

func TestArithmeticAgreesWithFractions(t *testing.T) {
	some := rapid.Custom(func(t *rapid.T) amount.Amount {
		return amount.FromBits(rapid.Int64Range(-1<<20, 1<<20).Draw(t, "high"), rapid.Uint64().Draw(t, "low"))
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b, n := some.Draw(t, "a"), some.Draw(t, "b"), rapid.Int64Range(-1<<40, 1<<40).Draw(t, "n")
		same := func(what string, got amount.Amount, want *big.Rat) {
			if got.Rat().Cmp(want) != 0 {
				t.Fatalf("%s is %s, want %s", what, got, want.FloatString(amount.Places))
			}
		}
		same("the sum", a.Plus(b), new(big.Rat).Add(a.Rat(), b.Rat()))
		same("the difference", a.Minus(b), new(big.Rat).Sub(a.Rat(), b.Rat()))
		same("the product", a.Times(n), new(big.Rat).Mul(a.Rat(), big.NewRat(n, 1)))
		again, err := amount.Parse(a.String())
		if same("the text", again, a.Rat()); err != nil || a.Compare(b) != a.Rat().Cmp(b.Rat()) {
			t.Fatalf("%s compares with %s as %d; %v", a, b, a.Compare(b), err)
		}
	})
}
