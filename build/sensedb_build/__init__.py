"""The builder: sources -> pairs -> annotate -> similarity -> cluster -> store."""
