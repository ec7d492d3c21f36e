n, target = map(int, input().split())
seen = {}
for position, number in enumerate(map(int, input().split()), 1):
    if target - number in seen:
        print(seen[target - number], position)
        break
    seen[number] = position
else:
    print("none")
