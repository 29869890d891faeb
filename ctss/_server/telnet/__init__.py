"""CTSS, or the stand-alone ELIZA, for telnet, nc and plain sockets."""
