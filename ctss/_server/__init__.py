"""The servers: telnet, the web socket, and the limits, log and transcripts that they share."""
