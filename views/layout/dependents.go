package layout

import (
	"crypto/sha256"
	"fmt"
	"net/url"

	"rollcall/service/report"
	"rollcall/views/paths"
)

// ListedParam is the field by which a form says which dependents its page listed.
const ListedParam = "listed"

// ListedDigest stands for a list of dependents in the form that agrees to affect them.
func ListedDigest(d report.Dependents) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", d.Notes())))
}

// sharingURL is the page where a link can be seen and revoked.
func (l Links) sharingURL(link report.DependentLink) string {
	return l.To(paths.Share, url.Values{"kind": {string(link.Subject.Kind)}, "id": {link.Subject.ID}})
}
