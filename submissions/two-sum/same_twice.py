"""Wrong: may use one number twice."""

n, target = map(int, input().split())
where = {int(word): position for position, word in enumerate(input().split(), 1)}
pairs = [f"{where[a]} {where[target - a]}" for a in where if target - a in where]
print(pairs[0] if pairs else "none")
