// Package process runs another program so that neither it nor its children outlast the call, or plangate itself.
package process
