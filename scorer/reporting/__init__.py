"""One run or many, as text, Markdown, CSV and JSON."""
