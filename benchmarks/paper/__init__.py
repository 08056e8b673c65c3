"""The experiments of the MIT-LL/AFRL IWSLT 2006 system paper, on public corpora."""
