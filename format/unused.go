package format

func layoutUnused(a *Answer) *document { return layoutOutline(a) }
