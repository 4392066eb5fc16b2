"""The one tokenizer, and the type recognizers."""
