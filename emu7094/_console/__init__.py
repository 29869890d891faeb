"""The operator's console and debugger."""
