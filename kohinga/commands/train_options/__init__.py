"""The command-line options of each kind of model.

A module here has `KINDS` (kind → one line of help), `add_train_options(parser, kind)` and, if it needs any,
`add_evaluate_options(parser)`. Options that the user gives reach the kind's `train` or `evaluate` as keywords.
"""
