"""The one pipeline. Start with `grade.grade`, which follows a submission from file to grade."""
