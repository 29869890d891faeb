"""Watch it think: one turn of a page's conversation, in the source debugger."""
