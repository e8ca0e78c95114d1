"""English that the pipelines and the readers share: words, typos, lists, dates and money."""
