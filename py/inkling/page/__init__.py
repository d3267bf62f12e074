"""What the page asks of Python. web/src/bridge/protocol/ gives the type of every request."""
