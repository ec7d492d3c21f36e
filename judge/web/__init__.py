"""The pages and the Contest API of `judge serve`. `View` decides what each person may see."""
