"""Watch it think: one turn of a page's conversation, or a run from the workshop, in the source debugger."""
