//! Records a csp-core search as a tree, and writes it as text, JSON, DOT or HTML.
