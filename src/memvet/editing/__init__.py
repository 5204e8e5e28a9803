"""`edit` and `review`: render a document, open the editor, parse, plan and apply."""
