"""Guesses a description from example inputs. `guess` is the way in.

A guess is made in four stages. Each stage is a table of forms, with one recogniser for each form,
so a new form is a new function and a new row.

| Question | Table |
| --- | --- |
| How do the lines repeat? | `search.FRAMES` |
| What does each line hold? | `line_forms.FORMS`, and `columns.TYPES` for its tokens |
| What do a variable's values share? | `properties.PROPERTIES`, and `graph_properties` for edges |
| What would a contestant call it? | `naming.ROLES` |

The first two stages give the format. Where several formats fit, the cheapest in `costs` wins. The
third stage gives the rules, to which `relations` adds the usual ones, and `writing` puts the result
into the notation. A problem's `statement`, if there is one, proposes layouts, names the variables,
and makes `claims` that take the place of guesses. Whatever the stages find, a guess is only
returned once it has accepted every example.
"""
