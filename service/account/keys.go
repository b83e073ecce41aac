package account

// keys spells the keys of accounts, after the store's prefix.
type keys string

func (k keys) people() string    { return string(k) + "{accounts}:people" }
func (k keys) tokens() string    { return string(k) + "{accounts}:tokens" }
func (k keys) cookieKey() string { return string(k) + "{accounts}:cookie-key" }
func (k keys) setup() string     { return string(k) + "{accounts}:setup" }
func (k keys) ended() string     { return string(k) + "{accounts}:ended" }
func (k keys) log() string       { return string(k) + "{accounts}:log" }
