package cli

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"

	"rollcall/service/fault"
)

const defaultAddress = "127.0.0.1:8080"

// loopbackAddress reads --listen. It looks no name up, since a name could lead anywhere.
func loopbackAddress(typed string) (netip.AddrPort, error) {
	host, portText, err := net.SplitHostPort(typed)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil {
		return netip.AddrPort{}, fault.Invalid("listen", "--listen needs an address and a port, such as %s, not %q", defaultAddress, typed)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	ip, err := netip.ParseAddr(host)
	if err != nil || !ip.IsLoopback() {
		return netip.AddrPort{}, fault.Invalid("listen",
			"%q is not a loopback address: Rollcall has no login, so anyone who could reach it could read and write the data; use 127.0.0.1:%d, and an SSH tunnel from other machines", typed, port)
	}
	return netip.AddrPortFrom(ip.Unmap(), uint16(port)), nil
}

func listen(typed string) (net.Listener, error) {
	address, err := loopbackAddress(typed)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address.String())
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s: %w; choose another port with --listen", address, call.Err)
	}
	return listener, err
}
