//! What people are shown of a model's Markdown.
