"""Results into JSON, JUnit XML, Markdown, a web page and the terminal's summary."""
