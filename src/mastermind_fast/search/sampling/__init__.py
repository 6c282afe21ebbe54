"""The rule `sampled`: it draws candidates, and looks for a guess that splits them well."""
