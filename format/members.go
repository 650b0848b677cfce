package format

func layoutMembers(a *Answer) *document { return layoutOutline(a) }
