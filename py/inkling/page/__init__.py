"""What the page asks of Python. web/src/bridge/protocol.ts gives the type of every request."""
