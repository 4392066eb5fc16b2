FoundList = find_lists = None
