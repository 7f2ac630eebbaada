"""Arrow schemas of the tables, the recipe model, and the errors that users see."""
