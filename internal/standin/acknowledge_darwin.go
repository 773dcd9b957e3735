package standin

import "net"

// acknowledge does nothing on macOS, which has no boxes.
func acknowledge(*net.TCPConn) {}
