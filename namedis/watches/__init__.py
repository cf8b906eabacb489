"""Is a document, or a cluster, about the person whom a watch or a match describes?"""
