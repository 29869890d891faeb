"""The machine room in the browser: one page, its files, and one websocket."""
