"""A linked list, as a dict from each cup to the next."""


def play(cups, moves):
    count = len(cups)
    after = {cups[index - 1]: cup for index, cup in enumerate(cups)}
    current = cups[0]
    for _ in range(moves):
        first = after[current]
        second = after[first]
        third = after[second]
        target = current - 1 or count
        while target in (first, second, third):
            target = target - 1 or count
        after[current] = after[third]
        after[third] = after[target]
        after[target] = first
        current = after[current]
    return after


labels, count, moves = input().split()
after = play([*map(int, labels), *range(10, int(count) + 1)], int(moves))
rest = [after[1]]
while len(rest) < 8:
    rest.append(after[rest[-1]])
print("".join(map(str, rest)) if int(count) == 9 else rest[0] * rest[1])
